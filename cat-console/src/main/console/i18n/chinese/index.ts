import { accounts } from "./accounts";
import { alerting } from "./alerting";
import { changes } from "./changes";
import { common } from "./common";
import { connect } from "./connect";
import { dashboards } from "./dashboards";
import { deploys } from "./deploys";
import { diagnosis } from "./diagnosis";
import { explore } from "./explore";
import { flowcontrol } from "./flowcontrol";
import { forms } from "./forms";
import { live } from "./live";
import { map } from "./map";
import { operations } from "./operations";
import { overview } from "./overview";
import { profiles } from "./profiles";
import { reports } from "./reports";
import { runtimesettings } from "./runtimesettings";
import { serverMessages } from "./serverMessages";
import { traces } from "./traces";

/** Every phrase of the console, from a file for each folder that uses it. */
export const chinese = {
  ...accounts,
  ...alerting,
  ...changes,
  ...common,
  ...connect,
  ...dashboards,
  ...deploys,
  ...diagnosis,
  ...explore,
  ...flowcontrol,
  ...forms,
  ...live,
  ...map,
  ...operations,
  ...overview,
  ...profiles,
  ...reports,
  ...runtimesettings,
  ...serverMessages,
  ...traces,
};

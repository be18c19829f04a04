import { alerts } from "./alerts";
import { clients } from "./clients";
import { common } from "./common";
import { limits } from "./limits";
import { reports } from "./reports";
import { rules } from "./rules";
import { senders } from "./senders";
import { server } from "./server";
import { settings } from "./settings";
import { traces } from "./traces";

/** Every phrase of the console. */
export const chinese = {
  ...alerts,
  ...clients,
  ...common,
  ...limits,
  ...reports,
  ...rules,
  ...senders,
  ...server,
  ...settings,
  ...traces,
};

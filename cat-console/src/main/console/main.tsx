import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/panels.css";
import "./styles/charts.css";
import "./styles/content.css";
import "./dashboards/dashboards.css";
import "./explore/explore.css";
import "./map/map.css";
import "./profiles/profiles.css";
import "./traces/waterfall.css";
import "./styles/forms.css";
import { App } from "./shell/App";

const root = document.getElementById("root");
if (root) {
  render(<App />, root);
}

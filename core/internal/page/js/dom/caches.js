// What is looked up once for each request of the Go side.

import { forgetLabels } from "../aria/labels.js";
import { forgetSurroundings } from "../aria/nearby.js";
import { forgetGenerated } from "./generated.js";
import { forgetSheets } from "./sheets.js";
import { forgetClippers } from "./sight.js";

/** Call this whenever the page's scripts may have run. */
export function forgetCaches() {
  forgetLabels();
  forgetSurroundings();
  forgetSheets();
  forgetGenerated();
  forgetClippers();
}

/** One file, so that all these tests share one App: starting it takes longer than most of them together. */

import "./review/basics.js";
import "./review/pushes.js";
import "./review/conventions.js";
import "./review/rewrites.js";
import "./review/settings.js";
import "./review/files.js";
import "./review/faults.js";
import "./review/trust.js";

// One process for all, so that they share one browser.

import "./playing.js";
import "./studying.js";
import "./inventing.js";
import "./games.js";
import "./sharing.js";

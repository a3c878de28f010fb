// Takes a locked store's page off the screen once it has been left alone. The server decides when,
// since another window may be in use.
import { isAllSaved, save } from "./answers.js";
import { all, post } from "./common.js";
import { saveDrawings } from "./photos.js";

const INTERVAL = 15000;
const [marker] = all("#idle");
const limit = marker ? Number(marker.dataset.seconds) * 1000 : 0;
let lastUse = Date.now();
let lastTold = lastUse;

async function watch() {
  const wasUsed = lastUse > lastTold;
  lastTold = Date.now();
  if (lastTold - lastUse > limit - 2 * INTERVAL && all("#answers").length > 0) {
    await save();
    if (!(await saveDrawings()) || !isAllSaved()) return;
  }
  const { isShut } = await post(wasUsed ? "watch?used=1" : "watch");
  // The page may be the answer to a button, which must not be pressed again.
  if (isShut) location.replace(all("#answers").length > 0 ? location.href : "./");
}

// If the server is gone, the next thing that is pressed says so.
const watchQuietly = () => watch().catch(() => {});

function noteUse() {
  // After a laptop's sleep, the first touch comes before the timer.
  if (Date.now() - lastUse >= limit) watchQuietly();
  lastUse = Date.now();
}

if (limit > 0) {
  setInterval(watchQuietly, INTERVAL);
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, noteUse, { passive: true });
}

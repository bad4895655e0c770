// The one entry point of the isolated world. The Go side calls the functions
// in `api` by name.

import { listenForEffects, quietEffects } from "./action/effects.js";
import { beginScript } from "./action/hook.js";
import { begin, hasMutated, nextChange, settle, settleAndRead } from "./action/settle.js";
import { fieldOf } from "./aria/fields.js";
import { labelIndex } from "./aria/labels.js";
import { passwordFields } from "./aria/secrets.js";
import { byID, idOf } from "./dom/ids.js";
import { nextFrame } from "./dom/wait.js";
import { styleBanner } from "./features/banner.js";
import { bringIntoPicture, encodeWebP, measurePage, visibleBoxes } from "./features/capture.js";
import { followHuman } from "./features/human.js";
import { inspectElement } from "./features/inspect.js";
import { saveURL } from "./features/save.js";
import { seedStorage, useStorage } from "./features/storage.js";
import { clearTimers } from "./features/timers.js";
import { startWatch, stopWatch } from "./features/watch.js";
import { aim, middleOf, wasHovered } from "./input/aim.js";
import { beginDrag, tookDrag } from "./input/drag.js";
import { checkField, checkOnArrival, focusField, inspectField, offerPaste, openField } from "./input/edit.js";
import { shownFrames, throughFrame } from "./input/frames.js";
import { disarm, listenForPresses } from "./input/press.js";
import { reveal, scrollSome } from "./input/scroll.js";
import { beforeOpening, choose, optionLabels, selectAround, setPicker, shownOptions } from "./input/select.js";
import { choiceState, radioNamed, readStepper } from "./input/widget.js";
import { describeAll, receiverOf } from "./receiver/receiver.js";
import { Refusal } from "./refusal.js";
import { blameInput } from "./snapshot/blame.js";
import { takeDoubtful, withInternals } from "./snapshot/doubtful.js";
import { adoptInternals, adoptRoot, look, read, showsText } from "./snapshot/read.js";
import { describe, describeFocused } from "./target/describe.js";
import { find, findAt } from "./target/find.js";
import { markupOf, pickNode } from "./target/pick.js";

/** @type {Record<string, (request: any) => unknown>} */
const api = {
  read,
  look,
  showsText,
  withInternals,
  adoptInternals,
  find,
  findAt,
  describe: ({ id }) => describe(byID(id)),
  describeAll,
  describeFocused,
  aim,
  throughFrame,
  middleOf,
  shownFrames,
  markSecret: ({ id }) => void passwordFields.add(fieldOf(byID(id)) ?? byID(id)),
  disarm,
  wasHovered,
  inspectField,
  openField,
  focusField,
  checkField,
  checkOnArrival,
  offerPaste,
  setPicker,
  choose,
  optionLabels,
  beforeOpening,
  shownOptions,
  selectAround,
  scrollSome,
  reveal,
  begin,
  beginScript,
  settle,
  settleAndRead,
  nextFrame,
  nextChange,
  hasMutated,
  beginDrag,
  bringIntoPicture,
  catchUp: () => {},
  choiceState,
  clearTimers,
  encodeWebP,
  followHuman,
  inspectElement,
  markupOf,
  measurePage,
  quietEffects,
  radioNamed,
  readStepper,
  saveURL,
  seedStorage,
  receiverOf,
  startWatch,
  stopWatch,
  styleBanner,
  tookDrag,
  useStorage,
  visibleBoxes,
};

/** @param {string} name @param {unknown} request */
async function callAPI(name, request) {
  labelIndex.clear();
  try {
    return JSON.stringify({ value: await api[name](request) });
  } catch (error) {
    if (error instanceof Refusal) return JSON.stringify({ code: error.code, message: error.message });
    throw error;
  }
}

// The press guard listens first, so that a press that it stops reaches no other listener.
listenForPresses();
listenForEffects();
addEventListener("input", blameInput, { capture: true, passive: true });

Reflect.set(globalThis, "pitwall", { call: callAPI, byID, idOf, takeDoubtful, adoptRoot, pickNode });

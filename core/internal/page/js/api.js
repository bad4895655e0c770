// The one entry point of the isolated world. The Go side calls the functions
// in `api` by name. README.md says how the modules fit together.

import { begin, hasMutated, hurry, listenForActions } from "./action/action.js";
import { listenForEffects, quietEffects } from "./action/effects.js";
import { beginScript } from "./action/hook.js";
import { settle, settleAndRead } from "./action/settle.js";
import { listenForValidation } from "./action/validation.js";
import { fieldOf } from "./aria/fields.js";
import { passwordFields } from "./aria/secrets.js";
import { forgetCaches } from "./dom/caches.js";
import { byID, idOf } from "./dom/ids.js";
import { nextChange, nextFrame, takesInput } from "./dom/wait.js";
import { styleBanner } from "./features/banner.js";
import { bringIntoPicture, encodeWebP, measurePage, visibleBoxes } from "./features/capture.js";
import { overhearScripts } from "./features/foreign.js";
import { followHuman } from "./features/human.js";
import { inspectElement } from "./features/inspect.js";
import { containerOf, describeAround, describeHolder } from "./features/marks.js";
import { listenForPicker, takeKeys } from "./features/picker.js";
import { holdPrompts } from "./features/prompts.js";
import { saveURL } from "./features/save.js";
import { seedStorage, useStorage } from "./features/storage.js";
import { clearTimers } from "./features/timers.js";
import { startWatch, stopWatch } from "./features/watch.js";
import { aim, listenForHovers, middleOf, wasHovered } from "./input/aim.js";
import { nextBox } from "./input/boxes.js";
import { beginDrag, listenForDrops, tookDrag } from "./input/drag.js";
import {
  checkField,
  checkOnArrival,
  focusField,
  leaveField,
  listenForEdits,
  offerPaste,
  openField,
  wasEchoed,
} from "./input/edit.js";
import { inspectField } from "./input/field.js";
import { acceptsFileDrop, awaitFiles, beginFileDrop, endFileDrop, expectFiles } from "./input/files.js";
import { shownFrames, throughFrame } from "./input/frames.js";
import { focusSurface, letKeysBePolled } from "./input/keys.js";
import { activateParked, focusParked } from "./input/parked.js";
import { hasSelectedText, placeOfPhrase } from "./input/phrase.js";
import { disarm, heldPressLanded, listenForPresses } from "./input/press.js";
import { reveal, scrollSome } from "./input/scroll.js";
import { choose, optionLabels, selectAround, setPicker } from "./input/select.js";
import { beforeOpening, choiceState, radioNamed, readStepper, shownOptions } from "./input/widget.js";
import { readLayout, seenInFrame } from "./layout/layout.js";
import { describeAll, receiverOf } from "./receiver/receiver.js";
import { Refusal } from "./refusal.js";
import { adoptInternals, adoptRoot, listenForChanges } from "./snapshot/baseline.js";
import { takeDoubtful, withInternals } from "./snapshot/doubtful.js";
import { look, read, showsText } from "./snapshot/read.js";
import { describe, describeFocused } from "./target/describe.js";
import { find, findAt } from "./target/find.js";
import { markupOf, pickNode } from "./target/pick.js";
import { anyMatches, uniqueNamer } from "./target/unique.js";

/** @type {Record<string, (request: any) => unknown>} */
const api = {
  // Reading the page
  read,
  look,
  showsText,
  takesInput,
  withInternals,
  adoptInternals,
  shownFrames,
  readLayout,
  seenInFrame,

  // Targets
  find,
  findAt,
  describe: ({ id }) => describe(byID(id)),
  describeAll,
  describeFocused,
  uniqueTargets: (ids) => ids.map(byID).map(uniqueNamer()),
  anyMatches,
  receiverOf,
  markupOf,
  markSecret: ({ id }) => {
    passwordFields.add(fieldOf(byID(id)) ?? byID(id));
  },

  // The pointer
  aim,
  throughFrame,
  middleOf,
  placeOfPhrase,
  hasSelectedText,
  disarm,
  heldPressLanded,
  focusParked,
  activateParked,
  wasHovered,
  beginDrag,
  takeKeys,
  tookDrag,
  scrollSome,
  reveal,

  // Fields and widgets
  inspectField,
  openField,
  focusField,
  checkField,
  checkOnArrival,
  offerPaste,
  wasEchoed,
  leaveField,
  nextBox,
  focusSurface,
  letKeysBePolled,
  setPicker,
  choose,
  optionLabels,
  selectAround,
  beforeOpening,
  shownOptions,
  choiceState,
  radioNamed,
  readStepper,

  // Files
  awaitFiles,
  beginFileDrop,
  acceptsFileDrop,
  endFileDrop,

  // Actions and waiting
  begin,
  beginScript,
  settle,
  settleAndRead,
  hurry,
  hasMutated,
  quietEffects,
  nextFrame,
  nextChange,
  // Its answer says that the page has dealt with all that was sent before.
  catchUp: () => {},

  // One tool each
  measurePage,
  bringIntoPicture,
  visibleBoxes,
  containerOf,
  describeAround,
  describeHolder,
  encodeWebP,
  inspectElement,
  startWatch,
  stopWatch,
  useStorage,
  seedStorage,
  saveURL,
  styleBanner,
  followHuman,
  overhearScripts,
  clearTimers,
  holdPrompts,
};

/**
 * Answers with JSON: a value, or the code and message of a refusal.
 * @param {string} name
 * @param {unknown} request
 */
async function callAPI(name, request) {
  forgetCaches();
  try {
    return JSON.stringify({ value: await api[name](request) });
  } catch (error) {
    if (error instanceof Refusal) return JSON.stringify({ code: error.code, message: error.message });
    throw error;
  }
}

// The press guard listens first, so that a press that it stops reaches no other listener.
listenForPresses();
listenForHovers();
listenForDrops();
listenForEdits();
listenForChanges();
listenForPicker();
listenForEffects();
listenForActions();
listenForValidation();

// The functions beside `call` take or return nodes, which JSON cannot carry.
Reflect.set(globalThis, "pitwall", { call: callAPI, byID, idOf, takeDoubtful, adoptRoot, pickNode, expectFiles });

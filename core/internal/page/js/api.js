// The one entry point of the isolated world. A script adds its functions to
// `api`, and the Go side calls them by name.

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
  settle,
  settleAndRead,
  nextFrame,
  nextChange,
  hasMutated,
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

Reflect.set(globalThis, "pitwall", { call: callAPI, byID, idOf, takeDoubtful, adoptRoot });

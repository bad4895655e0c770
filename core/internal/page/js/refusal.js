// Failures that the agent is told about.

/** A failure that the Go side turns into a coded error. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

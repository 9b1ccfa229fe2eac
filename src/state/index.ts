export { BulwarkError } from '../base/errors.js';
export { type Owner, randomHandle, stateKey } from './handles.js';
export { createState, type State, type StateOptions } from './state.js';

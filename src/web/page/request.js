import { transport } from "./transport.js";

/** The server's own words, as opposed to a lost link. */
export class Refusal extends Error {
  constructor(status, text) {
    super(text.trim());
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {RequestInit} options
 * @returns {Promise<Response>}
 */
export async function request(route, options = {}) {
  const response = await transport.fetch(route, options);
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

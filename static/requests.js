// Ask the server from a script. Resolves to { status, ...its JSON }; `error` is a sentence to show.

const LOGIN_ENDED = "Your login has ended. Log in again in another tab, and then try again here.";
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// The server does once what it is sent twice under one key: a double click, or a retry after a lost answer.
let key = newKey();

// The cookie's, since a login in another tab makes the page's own stale.
export const csrfToken = () => document.cookie.match(/(?:^|; )bnsite_csrf=(\w+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;

export async function ask(address, options = {}) {
  let status = 0;
  try {
    const headers = { Accept: "application/json", "X-CSRFToken": csrfToken(), "Idempotency-Key": key };
    const response = await fetch(address, { ...options, headers });
    const text = await response.text();
    status = response.redirected ? 401 : response.status;
    if (status === 401) return { status, error: LOGIN_ENDED };
    // Too large a body, or a full disk.
    if (response.headers.get("Content-Type") === "text/plain") return { status, error: text };
    if (response.ok) key = newKey();
    return { ...JSON.parse(text), status };
  } catch {
    return { status, error: "The server did not answer as expected. Check that you are logged in, and try again." };
  }
}

export function post(address, fields) {
  const body = new URLSearchParams(fields);
  body.delete("csrfmiddlewaretoken");
  return ask(address, { method: "POST", body });
}

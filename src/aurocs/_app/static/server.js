// Talking to aurocs on this computer.

const GONE = "aurocs does not answer. If it has been stopped, start it again and open the address that it prints.";

export class Refusal extends Error {}

function refusalOf(text) {
  try {
    return new Refusal(JSON.parse(text).text);
  } catch {
    return new Refusal(text || GONE);
  }
}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Refusal(GONE)));
  if (!response.ok) throw refusalOf(await response.text());
  return response;
}

export const setup = await (await request("api/start")).json();

export async function readJob(file) {
  const query = new URLSearchParams({ name: file.name });
  return (await request(`api/job?${query}`, { method: "POST", body: file.slice(0, 1_500_000) })).json();
}

// By XMLHttpRequest, since fetch does not say how much has been sent.
export function upload(file, beside, signal, onShare) {
  return new Promise((resolve, reject) => {
    if (file.size > setup.upload_limit.bytes) return reject(new Refusal(setup.upload_limit.text));
    const sending = new XMLHttpRequest();
    sending.open("POST", `api/files?${new URLSearchParams({ name: file.name, beside: beside ?? "" })}`);
    sending.upload.onprogress = (event) => onShare(event.loaded / event.total || 0);
    sending.onload = () => (sending.status === 200 ? resolve(JSON.parse(sending.response)) : reject(refusalOf(sending.response)));
    sending.onerror = () => reject(new Refusal(`${file.name} could not be copied. If it is a folder, choose the files in it. Otherwise, ${GONE}`));
    sending.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => sending.abort());
    sending.send(file);
  });
}

async function* events(wish, signal) {
  const response = await request("api/work", { method: "POST", body: JSON.stringify(wish), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => Promise.reject(new Refusal(GONE)));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// One kind of question, of which only the newest counts. Asking again cancels the last, so a slow answer replaces nothing.
export class Question {
  #key = null;
  #asking = new AbortController();

  isAbout(wish) {
    return this.#key === JSON.stringify(wish);
  }

  cancel() {
    this.#asking.abort();
  }

  forget() {
    this.cancel();
    this.#key = null;
  }

  // Each event goes to the handler of its kind, and "end" follows unless the question was cancelled.
  async ask(wish, handlers) {
    this.cancel();
    this.#key = JSON.stringify(wish);
    const { signal } = (this.#asking = new AbortController());
    try {
      for await (const event of events(wish, signal)) {
        if (signal.aborted) return;
        handlers[event.kind]?.(event);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      handlers.problem?.({ text: error.message, can_retry: true });
    }
    if (!signal.aborted) handlers.end?.();
  }
}

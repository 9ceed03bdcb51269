// Keeps the reader's answers in this browser. Nothing is sent anywhere.

export const SITE = new URL(document.documentElement.dataset.content_root, location.href);

// Several books can share one host, and so one storage area.
const NAME = `clinreg-answers:${SITE.pathname}`;

/** Each answered question's id, with what was given and its result: "right" or "wrong". */
export function savedAnswers() {
  try {
    return JSON.parse(localStorage.getItem(NAME)) ?? {};
  } catch {
    return {};
  }
}

function keep(answers) {
  try {
    localStorage.setItem(NAME, JSON.stringify(answers));
  } catch {
    // A browser that refuses storage still marks answers.
  }
  dispatchEvent(new Event("answers-changed"));
}

export const saveAnswer = (id, given, result) => keep({ ...savedAnswers(), [id]: { given, result } });

export const clearAnswers = () => keep({});

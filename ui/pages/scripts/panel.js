// Runs in each panel. Gradio gives `element`, and `trigger` to call back into Python.

// What is typed in a form with `data-draft` is kept in this browser tab until the desk has saved
// it, so that a refusal, a lost connection, a reload or a redraw loses none of it.
const storageKey = (form) => `factdesk-draft ${form.dataset.draft}`;
const draftOf = (form) => JSON.parse(sessionStorage.getItem(storageKey(form)));
const keepDraft = (form, draft) => sessionStorage.setItem(storageKey(form), JSON.stringify(draft));

function asDrawn(field) {
  if (field instanceof RadioNodeList) return [...field].find((radio) => radio.defaultChecked)?.value;
  if (field.options) return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
  return field.defaultValue;
}

// Gradio redraws by changing attributes, which a field that was typed in ignores.
function showDrafts() {
  const receipts = [...element.querySelectorAll('[data-receipt]')].map((mark) => mark.dataset.receipt);
  for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith('factdesk-draft'))) {
    if (receipts.includes(JSON.parse(sessionStorage.getItem(key)).receipt)) sessionStorage.removeItem(key);
  }
  for (const form of element.querySelectorAll('form[data-draft]')) {
    const typed = draftOf(form)?.fields ?? {};
    for (const {name} of form.querySelectorAll('[name]:not([type=hidden])')) {
      const field = form.elements[name], value = typed[name] ?? asDrawn(field);
      if (field.value !== value) field.value = value;
    }
    const section = form.querySelector('details') ?? form.closest('details');
    if (section && Object.keys(typed).length) section.open = true;
  }
}

element.addEventListener('input', ({target: {form, name, value}}) => {
  if (!form?.dataset.draft) return;
  const fields = {...draftOf(form)?.fields, [name]: value};
  if (value === asDrawn(form.elements[name])) delete fields[name];
  // A rating belongs to its verdict, so one that was not typed goes when another is chosen.
  if (name === 'verdict' && !('rating' in fields)) form.elements.rating.value = fields.rating = '';
  keepDraft(form, {fields});
});

// A button sends its action, its value and the fields of its form.
let acted = false, send = (message) => trigger('click', message);
element.addEventListener('submit', (event) => event.preventDefault());
element.addEventListener('click', (event) => {
  if (event.target.matches('[data-discards]')) sessionStorage.removeItem(storageKey(event.target.closest('form')));
  const button = event.target.closest('button[data-action]');
  if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  // By a double click's second half, a redraw may have put another button in this one's place.
  if (event.detail > 1 && button.dataset.action !== 'page') return;
  const {form} = button, receipt = String(Math.random());
  const draft = form?.dataset.draft && draftOf(form);
  if (draft) keepDraft(form, {...draft, receipt});
  acted = true;
  window.factdeskAction = button.dataset.action;
  const fields = form ? Object.fromEntries(new FormData(form)) : {};
  send({action: button.dataset.action, value: button.dataset.value ?? '', fields, receipt});
  if (form?.dataset.draft) warnIfUnreachable(button);
});

// In a text box, Ctrl+Enter presses the form's main button.
element.addEventListener('keydown', ({key, ctrlKey, metaKey, target}) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) target.form?.querySelector('button.main')?.click();
});

// Gradio says only that a connection failed, and not what became of the work.
async function warnIfUnreachable(button) {
  element.querySelector('.unreachable')?.remove();
  const reply = await fetch('/theme.css', {cache: 'no-store'}).catch(() => null);
  if (reply?.ok) return;
  const warning = Object.assign(document.createElement('p'), {
    className: 'message problem unreachable',
    role: 'alert',
    textContent: 'The desk did not answer, so this was not saved. What you typed is kept: try again once the desk is running.',
  });
  (button.closest('.actions') ?? button).after(warning);
}

// The focus is put back after a redraw, so that the keyboard does not lose its place.
element.tabIndex = -1;
element.addEventListener('focusout', (event) => { if (event.relatedTarget) acted = false; });
new MutationObserver(() => {
  showDrafts();
  if (acted && document.activeElement === document.body) element.focus({preventScroll: true});
}).observe(element, {childList: true, subtree: true, attributeFilter: ['data-draft', 'data-receipt', 'value']});
showDrafts();

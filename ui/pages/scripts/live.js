// Runs in a panel that shows what the address names, and follows its work and other people's.
// Its root has `data-address`, and may have a `data-status` route that tells when it is out of date.

const WHILE_RUNNING_MS = 400, WHILE_IDLE_MS = 3000;
const drawn = () => element.querySelector('[data-address]')?.dataset ?? {};
const isOpen = () => factdesk.openTab() === ownTab;

// One request is under way at a time, so that an older drawing never covers a newer one.
const waiting = [];
let address = '', sentWith = null;
const isSettled = () => sentWith === null && !waiting.length;

send = (message) => {
  waiting.push({...message, subject: drawn().subject ?? ''});
  sendNext();
};

function sendNext() {
  if (sentWith !== null || !waiting.length) return;
  const message = waiting.shift();
  sentWith = address;
  if (!['show', 'refresh'].includes(message.action)) element.ariaBusy = true;
  trigger('click', {value: '', fields: {}, receipt: '', ...message, address, said: drawn().said ?? ''});
}

document.addEventListener('factdesk-drawn', ({detail}) => {
  if (detail !== ownTab) return;
  const now = drawn().address, hasMoved = sentWith !== address;
  sentWith = element.ariaBusy = null;
  // An action may open something else, and a link may name what is no longer there.
  if (!hasMoved && now !== undefined && now !== address) {
    address = now;
    if (isOpen()) factdesk.go(now, {replaces: true});
  }
  element.dispatchEvent(new Event('drawn'));
  sendNext();
  lookSoon();
});

let wasOpen = false;
function followAddress() {
  const isBack = !wasOpen, wanted = String(factdesk.here());
  if (!(wasOpen = isOpen())) return;
  // What was decided on another tab may not show in the stamp, and a list has none.
  if (wanted === address && drawn().address === address) return isBack ? send({action: 'refresh'}) : lookSoon(0);
  address = wanted;
  if (waiting.at(-1)?.action !== 'show') send({action: 'show'});
}

// Gradio's own timer would show an error at each tick while the desk restarts.
let timer;
function lookSoon(delay = 'running' in drawn() ? WHILE_RUNNING_MS : WHILE_IDLE_MS) {
  clearTimeout(timer);
  timer = setTimeout(look, delay);
}

async function look() {
  const {status, stamp} = drawn();
  if (status && isOpen() && !document.hidden) {
    const reply = await fetch(status, {cache: 'no-store'}).catch(() => null);
    // What was under way when the desk stopped is never answered.
    if (!reply?.ok && reply?.status !== 404) sentWith = element.ariaBusy = null;
    else if (isSettled() && (await reply.json()).stamp !== stamp) send({action: 'refresh'});
    else sendNext();
  }
  lookSoon();
}

// A redraw would close every section. One stays open until it is closed or its form is sent.
const opened = new Set();
const nameOf = (section) => section.dataset.keep ?? `${address} ${section.textContent.slice(0, 300)}`;
element.addEventListener('click', ({target}) => {
  const section = target.closest('details');
  if (!section) return;
  if (target.closest('summary')) opened[section.open ? 'delete' : 'add'](nameOf(section));
  else if (target.matches('form button.main')) opened.delete(nameOf(section));
});
new MutationObserver(() => {
  for (const section of element.querySelectorAll('details:not([open])')) section.open = opened.has(nameOf(section));
}).observe(element, {childList: true, subtree: true, attributeFilter: ['open', 'data-keep']});

document.addEventListener('factdesk-address', followAddress);
setTimeout(followAddress);

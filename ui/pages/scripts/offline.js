// When an event cannot be sent, Gradio locks the page and later reloads it, which empties every
// box. Given a refusal instead, it shows the reason, and the same button works again later.
{
  const send = window.fetch;
  const detail = 'The desk did not answer. What you typed is still here: try again once it is running.';
  window.fetch = (address, options) => send(address, options).catch((error) => {
    if (!String(address).includes('/queue/join')) throw error;
    return Response.json({detail}, {status: 502});
  });
}

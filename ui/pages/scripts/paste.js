// Hands a pasted picture to the upload box of the tab that is open.
document.addEventListener('paste', (event) => {
  const open = [...document.querySelectorAll('.takes-pastes')].find((box) => box.offsetParent);
  const input = open?.querySelector('input[type=file]');
  if (!input || !event.clipboardData.files.length || event.clipboardData.getData('text')) return;
  const pasted = new DataTransfer();
  for (const file of event.clipboardData.files) {
    const name = file.name.replace(/^image\./, `pasted-${Date.now()}.`);
    pasted.items.add(new File([file], name, {type: file.type}));
  }
  input.files = pasted.files;
  input.dispatchEvent(new Event('change', {bubbles: true}));
  event.preventDefault();
});

// The `onchange` of one <input type="file">, which is `this`. See upload.py.
const [file] = this.files;
const box = this.closest(".coolant-upload").querySelector("textarea");
const pieceSize = Number(this.dataset.piece);
const end = file?.size > Number(this.dataset.limit) ? 0 : file?.size; // too large: the name will do

const asDataUrl = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });

const send = async () => {
  let start = 0;
  do {
    const url = await asDataUrl(file.slice(start, Math.min(start + pieceSize, end)));
    box.value = JSON.stringify({ name: file.name, size: file.size, start, url });
    box.dispatchEvent(new Event("input", { bubbles: true }));
    while (box.value && box.isConnected) await new Promise((wake) => setTimeout(wake, 20));
    start += pieceSize;
  } while (start < end);
};

if (file) {
  this.disabled = true;
  send().finally(() => {
    this.value = ""; // or the same file would go unnoticed the next time
    this.disabled = false;
  });
}

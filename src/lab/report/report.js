// The wipe and the zoom of each viewer.
"use strict";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function startWipe(viewer, pictures) {
  const stage = viewer.querySelector(".stage");
  const sides = stage.querySelectorAll("img");
  const choices = [viewer.dataset.left, viewer.dataset.right];
  viewer.querySelectorAll("select").forEach((list, side) => {
    list.append(...pictures.map((picture) => new Option(picture.alt)));
    list.selectedIndex = Number(choices[side]);
    const show = () => {
      sides[side].src = pictures[list.selectedIndex].src;
      sides[side].alt = pictures[list.selectedIndex].alt;
    };
    list.addEventListener("change", show);
    show();
  });
  const split = viewer.querySelector(".split");
  split.addEventListener("input", () => stage.style.setProperty("--split", `${split.value}%`));
}

function addZoomPanel(viewer, name) {
  const figure = viewer.querySelector(".zooms").appendChild(document.createElement("figure"));
  const canvas = figure.appendChild(document.createElement("canvas"));
  figure.appendChild(document.createElement("figcaption")).textContent = name;
  return canvas;
}

function startZoom(viewer, pictures) {
  const { naturalWidth: width, naturalHeight: height } = pictures[0];
  const panels = pictures.map((picture) => addZoomPanel(viewer, picture.alt));
  const centre = { x: Number(viewer.dataset.x), y: Number(viewer.dataset.y) };
  const slider = viewer.querySelector(".size");
  const largest = Math.min(width, height, 256);
  // The slider holds minus the side, so that moving it to the right zooms in.
  Object.assign(slider, { min: -largest, max: -Math.min(4, largest), value: -viewer.dataset.size });

  function draw() {
    const side = -slider.value;
    const left = clamp(Math.round(centre.x - side / 2), 0, width - side);
    const top = clamp(Math.round(centre.y - side / 2), 0, height - side);
    panels.forEach((panel, index) => {
      panel.width = panel.height = side;
      panel.getContext("2d").drawImage(pictures[index], -left, -top);
    });
    Object.assign(viewer.querySelector(".box").style, {
      left: `${(100 * left) / width}%`,
      top: `${(100 * top) / height}%`,
      width: `${(100 * side) / width}%`,
      height: `${(100 * side) / height}%`,
    });
  }

  const stage = viewer.querySelector(".stage");
  function follow(event) {
    if (event.buttons === 1) {
      centre.x = (event.offsetX / stage.clientWidth) * width;
      centre.y = (event.offsetY / stage.clientHeight) * height;
      draw();
    }
  }
  stage.addEventListener("pointerdown", follow);
  stage.addEventListener("pointermove", follow);
  slider.addEventListener("input", draw);
  draw();
}

window.addEventListener("load", () => {
  for (const viewer of document.querySelectorAll(".viewer")) {
    const pictures = [...viewer.querySelectorAll(".pictures img")];
    startWipe(viewer, pictures);
    startZoom(viewer, pictures);
  }
});

// Moves the items of a sequence, and places markers on an image, without dragging.
// Each answer lives in ordinary form fields. Fire "question-shown" after setting those from outside.
{
  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const target = event.target.closest?.(selector);
      if (target && !target.closest("fieldset:disabled")) act(target, event);
    });

  // Sequences

  const placeOf = (item) => item.querySelector("select");

  const move = (item, by) => {
    const list = item.parentElement;
    const neighbour = by < 0 ? item.previousElementSibling : item.nextElementSibling;
    // The neighbour is the one that moves, so that the focus stays where it is.
    if (neighbour) item[by < 0 ? "after" : "before"](neighbour);
    [...list.children].forEach((each, index) => (placeOf(each).value = index + 1));
    item.scrollIntoView({ block: "nearest" });
    list.nextElementSibling.textContent = list.dataset.moved.replace("#", placeOf(item).value);
  };

  on("click", "[data-move]", (button) => move(button.closest("li"), Number(button.dataset.move)));
  on("keydown", "[data-move]", (button, event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(button.closest("li"), by);
  });

  // Markers

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const markersOf = (part) => [...part.closest(".marking").querySelectorAll(".markers > li")];
  const fieldsOf = (marker) => [...marker.querySelectorAll("input")];
  const isPlaced = (marker) => fieldsOf(marker)[0].value !== "";

  const draw = (marker) => {
    const marking = marker.closest(".marking");
    const [x, y] = fieldsOf(marker).map((field) => Number(field.value));
    const pin = marking.querySelectorAll(".pin")[markersOf(marker).indexOf(marker)];
    pin.setAttribute("x", `${x}%`);
    pin.setAttribute("y", `${y}%`);
    pin.setAttribute("visibility", isPlaced(marker) ? "visible" : "hidden");
    marker.querySelector("[data-lift]").hidden = !isPlaced(marker);
    marker.querySelector(".hint").textContent = isPlaced(marker)
      ? marking.dataset.placed.replace("{x}", Math.round(x)).replace("{y}", Math.round(y))
      : marking.dataset.unplaced;
  };

  const place = (marker, point) => {
    fieldsOf(marker).forEach((field, axis) => {
      field.value = point ? Math.min(Math.max(point[axis], 0), 100).toFixed(1) : "";
    });
    draw(marker);
  };

  const choose = (marker) => {
    for (const each of markersOf(marker)) each.querySelector("[data-marker]").ariaPressed = each === marker;
  };

  on("click", "[data-marker]", (button) => choose(button.parentElement));
  on("click", "[data-lift]", (button) => {
    button.previousElementSibling.focus();
    choose(button.parentElement);
    place(button.parentElement, null);
  });
  on("click", ".marking .figure", (figure, event) => {
    const { left, top, width, height } = figure.getBoundingClientRect();
    const marker = figure.parentElement.querySelector("[aria-pressed=true]").parentElement;
    place(marker, [(100 * (event.clientX - left)) / width, (100 * (event.clientY - top)) / height]);
    choose(markersOf(marker).find((each) => !isPlaced(each)) ?? marker);
  });
  on("keydown", "[data-marker]", (button, event) => {
    const [marker, arrow] = [button.parentElement, ARROWS[event.key]];
    if (!arrow) return;
    event.preventDefault();
    choose(marker);
    const step = event.shiftKey ? 0.5 : 2;
    const moved = fieldsOf(marker).map((field, axis) => Number(field.value) + step * arrow[axis]);
    place(marker, isPlaced(marker) ? moved : [50, 50]);
  });

  const followFields = () => {
    for (const list of document.querySelectorAll(".sequence")) {
      list.append(...[...list.children].sort((a, b) => placeOf(a).value - placeOf(b).value));
    }
    document.querySelectorAll(".markers > li").forEach(draw);
  };
  document.addEventListener("question-shown", followFields);
  addEventListener("pageshow", followFields); // browsers refill a form after Back
}

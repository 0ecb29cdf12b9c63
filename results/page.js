// SPDX-License-Identifier: GPL-2.0-only
// What every page has: tables that sort, and a search. Names only ever become text nodes.
"use strict";

const search = document.getElementById("search");

/** @type {(parent: Element, tag: string, className?: string, text?: string) => HTMLElement} */
function add(parent, tag, className = "", text = "")
{
    return parent.appendChild(Object.assign(document.createElement(tag), {className, textContent : text}));
}

/** @type {(value: number) => string} */
function amount(value)
{
    return value.toLocaleString("en", {maximumFractionDigits : value < 100 ? 1 : 0});
}

/** @type {(text: string) => boolean} */
function isSought(text)
{
    return text.toLowerCase().includes(search.value.trim().toLowerCase());
}

/**
 * Shows the rows that match the search. A long table shows its first ones, and a button for the rest.
 * @type {(box: HTMLElement) => void}
 */
function showRows(box)
{
    const limit = Number(box.dataset.limit);
    let matches = 0;
    for (const line of box.querySelector("tbody").rows)
        line.hidden = !(isSought(line.names ??= [...line.cells ]
                                                    .filter((cell) => cell.classList.contains("text"))
                                                    .map((cell) => cell.textContent)
                                                    .join(" ")) &&
                        ++matches <= limit);
    box.querySelector(".more")?.remove();
    if (matches > limit)
        add(box, "button", "more", `Show all ${amount(matches)} rows`).onclick = () => {
            box.dataset.limit = "Infinity";
            showRows(box);
        };
}

/** @type {(heading: HTMLTableCellElement) => void} */
function sortBy(heading)
{
    const isText = heading.classList.contains("text");
    const before = heading.getAttribute("aria-sort");
    const ascends = before ? before === "descending" : isText;
    for (const other of heading.parentElement.cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");

    // "<0.01" sorts just above 0, "-" below everything, and "up +5%" as 5.
    const valueOf = (text) =>
        text === "-" ? -Infinity : parseFloat(text.replace(/^[a-z ]+/, "").replace(/<.*|~/, "1e-9")) || 0;
    const collator = new Intl.Collator("en", {numeric : true});
    const body = heading.closest("table").tBodies[0];
    const keyed = [...body.rows ].map(
        (line) => [line, (isText ? String : valueOf)(line.cells[heading.cellIndex].textContent)]);
    keyed.sort(([, a ], [, b ]) =>
                   (ascends ? 1 : -1) * (isText ? collator.compare(a, b) : (a > b) - (a < b)));
    body.replaceChildren();
    keyed.forEach(([ line ]) => body.append(line));
    showRows(heading.closest(".scrolls"));
}

for (const button of document.querySelectorAll("th button"))
    button.parentElement.onclick = () => sortBy(button.parentElement);
for (const box of document.querySelectorAll(".scrolls")) {
    search.addEventListener("input", () => showRows(box));
    showRows(box);
}
search.hidden = !document.querySelector(".scrolls");
document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
        event.preventDefault();
        search.focus();
    }
});

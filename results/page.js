// SPDX-License-Identifier: GPL-2.0-only
// What every page has: a flame graph, and tables that sort. Names only ever become text nodes.
"use strict";

/**
 * @typedef {{label: string, facts: string[], colour: string, size: number, caller: ?Frame, callees: Frame[],
 *     onpick?: () => void}} Frame
 */

const FRAME_HEIGHT = 20;
const NARROWEST_FRAME = 0.0005;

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

/** @type {(frame: Frame, left: number, width: number, depth: number) => void} */
function drawFrame(frame, left, width, depth)
{
    const box = add(document.getElementById("flame"), "button", "frame", frame.label);
    box.title = `${frame.label}: ${frame.facts.join(", ")}`;
    Object.assign(box.style, {
        left : `${100 * left}%`,
        width : `${100 * width}%`,
        bottom : `${depth * FRAME_HEIGHT}px`,
        background : frame.colour
    });
    box.onmouseenter = box.onfocus = () => document.getElementById("pointed").textContent = box.title;
    box.onclick = () => {
        drawFlame(frame);
        frame.onpick?.();
    };
}

/** @type {(focus: Frame) => void} */
function drawFlame(focus)
{
    const flame = document.getElementById("flame");
    flame.replaceChildren();
    const callers = [];
    for (let caller = focus.caller; caller; caller = caller.caller)
        callers.unshift(caller);
    callers.forEach((caller, depth) => drawFrame(caller, 0, 1, depth));

    let deepest = 0;
    for (const pending = [ [ focus, 0, 1, callers.length ] ]; pending.length;) {
        const [frame, left, width, depth] = pending.pop();
        drawFrame(frame, left, width, depth);
        deepest = Math.max(deepest, depth);
        let edge = left;
        for (const callee of frame.callees) {
            const share = callee.size / focus.size || 0;
            if (share >= NARROWEST_FRAME)
                pending.push([ callee, edge, share, depth + 1 ]);
            edge += share;
        }
    }
    flame.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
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

    const textOf = (line) => line.cells[heading.cellIndex].textContent;
    // "<0.01" sorts just above 0, and "-" below everything.
    const valueOf = (line) =>
        textOf(line) === "-" ? -1 : parseFloat(textOf(line).replace(/<.*|~/, "1e-9")) || 0;
    const compare = (a, b) =>
        isText ? textOf(a).localeCompare(textOf(b), "en", {numeric : true}) : valueOf(a) - valueOf(b);
    const body = heading.closest("table").tBodies[0];
    body.append(...[...body.rows].sort((a, b) => ascends ? compare(a, b) : compare(b, a)));
}

for (const button of document.querySelectorAll("th button"))
    button.parentElement.onclick = () => sortBy(button.parentElement);

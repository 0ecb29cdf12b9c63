// SPDX-License-Identifier: GPL-2.0-only
// Draws the flame graph and the distributions, and sorts the table. Names only ever become text nodes.
"use strict";

/**
 * @typedef {{measured: number, min: number, max: number, mean: number, stddev: number, p50: number,
 *     p99: number, histogram: number[][]}} Figures
 * @typedef {{name: string, module: string, key: ?(number|string), instance: number, ipc: ?number,
 *     counters: Object<string, Figures>}} Row
 * @typedef {{caller: number, row: number, calls: number, total: number[], self: number[]}} Path
 * @typedef {{path: ?Path, caller: ?Frame, callees: Frame[], sums: number[]}} Frame
 */

/** @type {{events: string[], functions: Row[], paths: Path[]}} */
const profile = JSON.parse(document.getElementById("profile").textContent);
const cycles = profile.events.findIndex((event) => event === "cycles" || event === "cpu-cycles");
const instructions = profile.events.indexOf("instructions");
const sizing = Math.max(cycles, 0);
const table = document.getElementById("functions");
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

/** @type {(row: Row) => string} */
function labelOf(row)
{
    const module = row.module === "kernel" ? "" : row.module + ":";
    const instance = row.instance ? "#" + (row.instance + 1) : "";
    return module + row.name + instance + (row.key === null ? "" : `[${row.key}]`);
}

/**
 * Orange at 0.25 and below, pale at 1 and blue at 4: a scale that also works without red and green.
 * @type {(ipc: ?number) => string}
 */
function colourOf(ipc)
{
    if (ipc === null)
        return "#c3cad2";
    const side = Math.max(-1, Math.min(1, Math.log2(ipc) / 2));
    const end = side < 0 ? [ 240, 120, 50 ] : [ 90, 160, 235 ];
    return `rgb(${[240, 232, 205].map((pale, i) => Math.round(pale + (end[i] - pale) * Math.abs(side)))})`;
}

/**
 * A frame's sums are of self costs, so a caller that never returned still spans its callees.
 * @type {() => Frame}
 */
function buildFrames()
{
    const root = {path : null, caller : null, callees : [], sums : profile.events.map(() => 0)};
    const frames = profile.paths.map((path) => ({path, callees : [], sums : [...path.self ]}));
    for (const frame of frames) {
        frame.caller = frames[frame.path.caller] ?? root;
        frame.caller.callees.push(frame);
    }
    for (const frame of frames.reverse())
        frame.sums.forEach((sum, event) => frame.caller.sums[event] += sum);
    return root;
}

/** @type {(frame: Frame) => ?number} */
function ipcOf(frame)
{
    const rows = frame.path ? [ profile.functions[frame.path.row] ] : profile.functions;
    const known =
        cycles >= 0 && instructions >= 0 && frame.sums[cycles] > 0 && rows.some((row) => row.ipc !== null);
    return known ? frame.sums[instructions] / frame.sums[cycles] : null;
}

/** @type {(frame: Frame, left: number, width: number, depth: number) => void} */
function drawFrame(frame, left, width, depth)
{
    const label = frame.path ? labelOf(profile.functions[frame.path.row]) : "all";
    const ipc = ipcOf(frame);
    const facts = profile.events.map((event, i) => `${amount(frame.sums[i])} ${event}`);
    if (frame.path)
        facts.unshift(`${amount(frame.path.calls)} calls`);
    if (ipc !== null)
        facts.push(`IPC ${ipc.toFixed(2)}`);

    const box = add(document.getElementById("flame"), "button", "frame", label);
    box.title = `${label}: ${facts.join(", ")}`;
    Object.assign(box.style, {
        left : `${100 * left}%`,
        width : `${100 * width}%`,
        bottom : `${depth * FRAME_HEIGHT}px`,
        background : colourOf(ipc)
    });
    box.onmouseenter = box.onfocus = () => document.getElementById("pointed").textContent = box.title;
    box.onclick = () => {
        drawFlame(frame);
        if (frame.path)
            choose(frame.path.row);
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
            const share = callee.sums[sizing] / focus.sums[sizing] || 0;
            if (share >= NARROWEST_FRAME)
                pending.push([ callee, edge, share, depth + 1 ]);
            edge += share;
        }
    }
    flame.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
}

/** @type {() => void} */
function drawLegend()
{
    const legend = document.getElementById("legend");
    legend.append(`Click a frame to zoom. Width: ${profile.events[sizing]}. `);
    if (cycles < 0 || instructions < 0)
        return;
    legend.append("Colour: IPC ");
    for (const ipc of [0.25, 0.5, 1, 2, 4])
        add(legend, "span", "swatch", String(ipc)).style.background = colourOf(ipc);
}

/**
 * The axis is logarithmic, as the buckets are, so a rare slow call stays in sight.
 * @type {(figure: HTMLElement, figures: Figures) => void}
 */
function drawDistribution(figure, figures)
{
    const names = [ "mean", "stddev", "p50", "p99" ];
    add(figure, "p", "", names.map((name) => `${name} ${amount(figures[name])}`).join(" \u00b7 "));
    const start = Math.log(figures.min + 1), span = Math.log(figures.max + 2) - start || 1;
    const fullest = figures.histogram.reduce((most, bucket) => Math.max(most, bucket[2]), 1);
    const bars = add(figure, "div", "bars");
    for (const [low, high, count] of figures.histogram) {
        const bar = add(bars, "div", "bar");
        bar.title = `${amount(count)} calls from ${amount(low)} to ${amount(high)}`;
        Object.assign(bar.style, {
            left : `${100 * (Math.log(low + 1) - start) / span}%`,
            width : `${100 * Math.log((high + 2) / (low + 1)) / span}%`,
            height : `${100 * count / fullest}%`,
        });
    }
    const axis = add(figure, "div", "axis");
    for (const text of [`min ${amount(figures.min)}`, "log scale", `max ${amount(figures.max)}`])
        add(axis, "span", "", text);
}

/** @type {(index: number) => void} */
function choose(index)
{
    const row = profile.functions[index];
    for (const line of table.tBodies[0].rows)
        line.classList.toggle("chosen", Number(line.dataset.row) === index);
    document.getElementById("chosen").textContent = `Cost of one call: ${labelOf(row)}`;
    const distributions = document.getElementById("distributions");
    distributions.replaceChildren();
    for (const event of profile.events) {
        const figure = add(distributions, "figure");
        add(figure, "figcaption", "", event);
        if (row.counters[event].measured)
            drawDistribution(figure, row.counters[event]);
        else
            add(figure, "p", "", "Not measured.");
    }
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
    const valueOf = (line) => textOf(line) === "-" ? -1 : Number(textOf(line).replace(/<.*|~/, "1e-9"));
    const compare = (a, b) =>
        isText ? textOf(a).localeCompare(textOf(b), "en", {numeric : true}) : valueOf(a) - valueOf(b);
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => ascends ? compare(a, b) : compare(b, a)));
}

for (const heading of table.tHead.rows[0].cells)
    heading.onclick = () => sortBy(heading);
for (const line of table.tBodies[0].rows)
    line.onclick = line.onfocus = () => choose(Number(line.dataset.row));
drawLegend();
drawFlame(buildFrames());
choose(0);

// SPDX-License-Identifier: GPL-2.0-only
// The flame graph and the distributions of a profile.
"use strict";

/**
 * @typedef {{measured: number, min: number, max: number, mean: number, stddev: number, p50: number,
 *     p99: number, histogram: number[][]}} Figures
 * @typedef {{name: string, module: string, key: ?string, instance: number, ipc: ?number,
 *     counters: Object<string, Figures>}} Row
 * @typedef {{caller: number, row: number, calls: number, total: number[], self: number[]}} Path
 */

// A key may be a pointer, which has more digits than a JavaScript number keeps.
/** @type {{events: string[], functions: Row[], paths: Path[]}} */
const profile =
    JSON.parse(document.getElementById("result").textContent.replace(/"key": (-?\d+)/g, '"key": "$1"'));
const cycles = profile.events.findIndex((event) => event === "cycles" || event === "cpu-cycles");
const instructions = profile.events.indexOf("instructions");
const sizing = Math.max(cycles, 0);
const table = document.getElementById("functions");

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
    [root, ...frames].forEach(describe);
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

/** @type {(frame: Frame) => void} */
function describe(frame)
{
    const ipc = ipcOf(frame);
    frame.label = frame.path ? labelOf(profile.functions[frame.path.row]) : "all";
    frame.size = frame.sums[sizing];
    frame.colour = colourOf(ipc);
    frame.facts = profile.events.map((event, i) => `${amount(frame.sums[i])} ${event}`);
    if (frame.path) {
        frame.facts.unshift(`${amount(frame.path.calls)} calls`);
        frame.onpick = () => choose(frame.path.row);
    }
    if (ipc !== null)
        frame.facts.push(`IPC ${ipc.toFixed(2)}`);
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

for (const line of table.tBodies[0].rows)
    line.onclick = line.onfocus = () => choose(Number(line.dataset.row));
drawLegend();
drawFlame(buildFrames());
choose(0);

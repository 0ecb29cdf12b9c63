// SPDX-License-Identifier: GPL-2.0-only
// The flame graph and the distributions of a profile.
"use strict";

/**
 * @typedef {{measured: number, min: number, max: number, mean: number, stddev: number, p50: number,
 *     p99: number, histogram: number[][]}} Figures
 * @typedef {{ipc: ?number, counters: Object<string, Figures>}} Row
 */

/** @type {{events: string[], functions: Row[]}} */
const profile = JSON.parse(document.getElementById("result").textContent);
const cycles = profile.events.findIndex((event) => event === "cycles" || event === "cpu-cycles");
const instructions = profile.events.indexOf("instructions");
const table = document.getElementById("functions");

/**
 * Orange at 0.25 and below, pale at 1 and blue at 4: a scale that also works without red and green.
 * @type {(ipc: ?number) => string}
 */
function colourOf(ipc)
{
    if (ipc === null)
        return "#c3cad2";
    return blend(Math.log2(ipc) / 2, [ 240, 120, 50 ], [ 90, 160, 235 ]);
}

/** @type {(frame: Frame) => ?number} */
function ipcOf(frame)
{
    const rows =
        frame.function in profile.functions ? [ profile.functions[frame.function] ] : profile.functions;
    const known =
        cycles >= 0 && instructions >= 0 && frame.sums[cycles] > 0 && rows.some((row) => row.ipc !== null);
    return known ? frame.sums[instructions] / frame.sums[cycles] : null;
}

/** @type {(frame: Frame) => Look} */
function describe(frame)
{
    const ipc = ipcOf(frame);
    const facts = profile.events.map((event, i) => `${amount(frame.sums[i])} ${event}`);
    if (frame.caller)
        facts.unshift(`${amount(frame.calls)} calls`);
    if (ipc !== null)
        facts.push(`IPC ${ipc.toFixed(2)}`);
    return {colour : colourOf(ipc), facts};
}

/** @type {() => void} */
function drawLegend()
{
    const legend = document.getElementById("legend");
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
    if (!row)
        return;
    table.querySelector(".chosen")?.classList.remove("chosen");
    table.querySelector(`[data-row="${index}"]`).classList.add("chosen");
    document.getElementById("chosen").textContent = `Cost of one call: ${tree.labels[index]}`;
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
startFlame({
    widths : profile.events,
    first : Math.max(cycles, 0),
    sizeOf : (sums, event) => sums[event],
    describe,
    onpick : choose
});
choose(0);

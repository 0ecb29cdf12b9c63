// SPDX-License-Identifier: GPL-2.0-only
// The flame graph, with its zoom, its search and its inverted view.
"use strict";

/**
 * A node is a path of the call tree, and a frame is what is drawn. In the inverted view, a frame has as
 * `members` the nodes whose self costs it shows, each with the ancestor that comes next.
 * @typedef {{function: number, caller: ?Frame, calls: number, size: number, self: number[], sums: number[],
 *     callees?: Frame[], members?: {node: number, at: number}[]}} Frame
 * @typedef {{colour: string, facts: string[]}} Look
 * @typedef {{widths: string[], first?: number, sizeOf: (costs: number[], width: number) => number,
 *     describe: (frame: Frame, width: number) => Look, onpick?: (index: number) => void}} Style
 */

const FRAME_HEIGHT = 20;
const NARROWEST_FRAME = 0.001;

/**
 * @type {{events: string[], scales: number[], labels: string[], nodes: [number, number, number,
 *     number[]][]}}
 */
const tree = JSON.parse(document.getElementById("tree").textContent);
const nodes = tree.nodes.map(
    ([ caller, index, calls, self ]) =>
        ({caller, function : index, calls, self : self.map((cost, i) => cost * tree.scales[i])}));
const inverted = document.getElementById("inverted"), widthChoice = document.getElementById("width");
/** @type {{style: Style, top: Frame, focus: Frame, sizes: number[]}} */
const flame = {};

/**
 * Pale at 0, and one of the two colours at -1 and at 1.
 * @type {(side: number, low: number[], high: number[]) => string}
 */
function blend(side, low, high)
{
    const end = side < 0 ? low : high, weight = Math.min(Math.abs(side), 1);
    return `rgb(${[240, 232, 205].map((pale, i) => Math.round(pale + (end[i] - pale) * weight))})`;
}

/** @type {(index: number, caller: ?Frame) => Frame} */
function newFrame(index, caller)
{
    const zeros = () => tree.events.map(() => 0);
    return {function : index, caller, calls : 0, size : 0, self : zeros(), sums : zeros()};
}

/** @type {(frame: Frame, costs: number[], size: number) => void} */
function addCosts(frame, costs, size)
{
    costs.forEach((cost, i) => frame.sums[i] += cost);
    frame.size += size;
}

/**
 * A frame's sums are of self costs, so a caller that never returned still spans its callees.
 * @type {() => Frame}
 */
function buildFrames()
{
    const top = {...newFrame(-1, null), callees : []}, frames = [];
    nodes.forEach((node, i) => {
        const frame = {
            ...newFrame(node.function, frames[node.caller] ?? top),
            calls : node.calls,
            self : node.self,
            callees : []
        };
        addCosts(frame, node.self, flame.sizes[i]);
        frame.caller.callees.push(frame);
        frames.push(frame);
    });
    for (const frame of frames.reverse())
        addCosts(frame.caller, frame.sums, frame.size);
    return top;
}

/** @type {() => Frame} */
function buildInverted()
{
    const top = {...newFrame(-1, null), members : nodes.map((_, i) => ({node : i, at : i}))};
    nodes.forEach((node, i) => addCosts(top, node.self, flame.sizes[i]));
    return top;
}

/**
 * The whole inverted tree is far larger than the call tree, so its frames are made only when they are drawn.
 * @type {(frame: Frame) => Frame[]}
 */
function calleesOf(frame)
{
    if (frame.callees)
        return frame.callees;
    const byFunction = new Map();
    for (const {node, at} of frame.members) {
        if (at < 0)
            continue;
        const index = nodes[at].function;
        if (!byFunction.has(index))
            byFunction.set(index, {...newFrame(index, frame), members : []});
        const next = byFunction.get(index);
        next.members.push({node, at : nodes[at].caller});
        next.calls += nodes[node].calls;
        next.self = next.sums;
        addCosts(next, nodes[node].self, flame.sizes[node]);
    }
    return frame.callees = [...byFunction.values() ].sort((a, b) => b.size - a.size);
}

/** @type {(frame: Frame) => string} */
function labelOf(frame)
{
    return tree.labels[frame.function] ?? "all";
}

/** @type {(frame: Frame, left: number, width: number, depth: number) => void} */
function drawFrame(frame, left, width, depth)
{
    const look = flame.style.describe(frame, widthChoice.selectedIndex);
    const mark = !search.value.trim() ? "" : frame.caller && isSought(labelOf(frame)) ? " sought" : " other";
    const box = add(document.getElementById("flame"), "button", "frame" + mark, labelOf(frame));
    box.title = `${labelOf(frame)}: ${look.facts.join(", ")}`;
    Object.assign(box.style, {
        left : `${100 * left}%`,
        width : `${100 * width}%`,
        [inverted.checked ? "top" : "bottom"] : `${depth * FRAME_HEIGHT}px`,
        background : look.colour
    });
    box.onmouseenter = box.onfocus = () => document.getElementById("pointed").textContent = box.title;
    box.onclick = () => {
        drawFlame(frame);
        flame.style.onpick?.(frame.function);
    };
}

/** @type {(focus: Frame) => void} */
function drawFlame(focus)
{
    const area = document.getElementById("flame");
    area.replaceChildren();
    flame.focus = focus;
    document.getElementById("reset").disabled = !focus.caller;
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
        for (const callee of calleesOf(frame)) {
            const share = callee.size / focus.size || 0;
            if (share >= NARROWEST_FRAME)
                pending.push([ callee, edge, share, depth + 1 ]);
            edge += share;
        }
    }
    area.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
}

/**
 * A cost counts once, however many of its frames match, and even if they are too narrow to draw.
 * @type {() => void}
 */
function tellMatches()
{
    const sought = tree.labels.map(isSought), within = [];
    const size = nodes.reduce(
        (sum, node, i) =>
            sum + ((within[i] = sought[node.function] || within[node.caller]) ? flame.sizes[i] : 0),
        0);
    document.getElementById("matched").textContent =
        search.value.trim() && `Matched: ${amount(100 * size / flame.top.size || 0)}% with callees`;
}

/** @type {() => void} */
function rebuildFlame()
{
    flame.sizes = nodes.map((node) => flame.style.sizeOf(node.self, widthChoice.selectedIndex));
    flame.top = inverted.checked ? buildInverted() : buildFrames();
    drawFlame(flame.top);
    tellMatches();
}

/** @type {(style: Style) => void} */
function startFlame(style)
{
    flame.style = style;
    style.widths.forEach((name) => add(widthChoice, "option", "", name));
    widthChoice.selectedIndex = style.first ?? 0;
    widthChoice.onchange = inverted.onchange = rebuildFlame;
    document.getElementById("reset").onclick = () => drawFlame(flame.top);
    document.addEventListener("keydown", (event) => event.key === "Escape" && drawFlame(flame.top));
    search.addEventListener("input", () => {
        drawFlame(flame.focus);
        tellMatches();
    });
    document.getElementById("pointed").textContent = "Click a frame to zoom.";
    rebuildFlame();
}

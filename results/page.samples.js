// SPDX-License-Identifier: GPL-2.0-only
// The flame graph of samples.
"use strict";

/** @type {{event: string, stacks: {frames: string[], samples: number, events: number}[]}} */
const samples = JSON.parse(document.getElementById("result").textContent);

/** @type {(label: string, caller: ?Frame) => Frame} */
function newFrame(label, caller)
{
    const hash = [...label ].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997, 0);
    const colour = label.startsWith("[") ? "#c3cad2" : `hsl(${15 + hash % 35}, 85%, ${68 + hash % 13}%)`;
    return {label, caller, colour, callees : [], size : 0, samples : 0};
}

const root = newFrame("all", null);
const frames = [ root ];
for (const stack of samples.stacks) {
    let frame = null;
    for (const label of ["all", ...stack.frames]) {
        const caller = frame;
        frame = caller ? caller.callees.find((callee) => callee.label === label) : root;
        if (!frame) {
            frames.push(frame = newFrame(label, caller));
            caller.callees.push(frame);
        }
        frame.size += stack.events;
        frame.samples += stack.samples;
    }
}
for (const frame of frames)
    frame.facts = [ `${amount(100 * frame.size / root.size)}%`, `${amount(frame.samples)} samples` ];
document.getElementById("legend").append(`Click a frame to zoom. Width: ${samples.event}.`);
drawFlame(root);

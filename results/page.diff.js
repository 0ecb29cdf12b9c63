// SPDX-License-Identifier: GPL-2.0-only
// The differential flame graph. Each event has two costs: the old run's, and then the new run's.
"use strict";

const FELL = [ 90, 160, 235 ], ROSE = [ 235, 90, 70 ];

/** @type {(costs: number[], event: number) => string} */
function changeText(costs, event)
{
    const [before, after] = costs.slice(2 * event);
    return `${amount(before)} \u2192 ${amount(after)} (${after < before ? "-" : "+"}${
        amount(Math.abs(after - before))})`;
}

/**
 * The colour is of the frame's own cost, so it shows where a change arose and not everything around it.
 * @type {(frame: Frame, event: number) => Look}
 */
function describe(frame, event)
{
    const [before, after] = frame.self.slice(2 * event);
    return {
        colour : blend((after - before) / Math.max(before, after) || 0, FELL, ROSE),
        facts : [
            `${tree.events[2 * event]} ${changeText(frame.sums, event)}`,
            `self ${changeText(frame.self, event)}`
        ]
    };
}

const legend = document.getElementById("legend");
legend.append("Colour: own cost ");
for (const [text, side] of [[ "gone", -1 ], [ "halved", -0.5 ], [ "same", 0 ], [ "doubled", 0.5 ],
                            [ "new", 1 ]])
    add(legend, "span", "swatch", text).style.background = blend(side, FELL, ROSE);
// The larger of the two costs keeps both new and gone functions in sight.
startFlame({
    widths : tree.events.filter((_, i) => i % 2 === 0),
    sizeOf : (costs, event) => Math.max(costs[2 * event], costs[2 * event + 1]),
    describe
});

// SPDX-License-Identifier: GPL-2.0-only
// The flame graph of samples.
"use strict";

// A node's calls are the samples in which it was the innermost. They add up as one more cost.
nodes.forEach((node) => node.self.push(node.calls));
tree.events.push("samples");

/** @type {(frame: Frame) => Look} */
function describe(frame)
{
    const label = labelOf(frame);
    const hash = [...label ].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997, 0);
    return {
        colour : label.startsWith("[") ? "#c3cad2" : `hsl(${15 + hash % 35}, 85%, ${68 + hash % 13}%)`,
        facts : [ `${amount(100 * frame.size / flame.top.size)}%`, `${amount(frame.sums[1])} samples` ]
    };
}

startFlame({widths : [ tree.events[0] ], sizeOf : (costs) => costs[0], describe});

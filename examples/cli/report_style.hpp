#pragma once

#include <string_view>

namespace ockham::cli {

inline constexpr std::string_view report_style = R"css(
:root { --ink: #1b2430; --soft: #5b6676; --rule: #e2e6ec; --tint: #f5f7fa; --accent: #1764c0;
        --pale: #c9d1dc; --near: #a9c9f0; --warm: #c2571a }
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0 auto; max-width: 1040px; padding: 36px 32px; background: #fff; color: var(--ink);
       font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif;
       overflow-wrap: anywhere }
h1 { margin: 0 0 8px; font-size: 30px; line-height: 1.2 }
h2 { margin: 36px 0 4px; font-size: 19px; break-after: avoid }
p { margin: 0 0 12px }
.source, .hint, footer { color: var(--soft); font-size: 14px }
.source { margin-bottom: 4px }
.verdict { font-size: 17px }
.cards, .pair, .curves { display: grid; gap: 0 40px; grid-template-columns: repeat(2, minmax(0, 1fr)) }
.cards { gap: 12px; grid-template-columns: repeat(4, minmax(0, 1fr)); margin: 20px 0 }
.cards div { padding: 12px 16px; border-radius: 8px; background: var(--tint); color: var(--soft);
             font-size: 13px }
.cards b { display: block; color: var(--ink); font-size: 24px; line-height: 1.35 }
.cards div:first-child b { color: var(--accent) }
.notes { margin: 8px 0; padding: 10px 16px 10px 32px; border-left: 3px solid var(--warm);
         background: #fdf7f2; font-size: 14px }
.notes li + li { margin-top: 4px }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--rule); text-align: right;
         white-space: nowrap }
th { color: var(--soft); font-size: 13px; font-weight: 600 }
th:first-child, td:first-child, .text { text-align: left }
.text { white-space: normal }
.bars { width: 38% }
.importance .bars { width: 42% }
td small { margin-left: 8px; color: var(--soft); font-size: 13px; font-weight: 400 }
tr.chosen { background: #eef5fe; font-weight: 600 }
svg { display: block; width: 100%; overflow: visible }
svg text { fill: var(--soft); font-size: 12px; font-weight: 400; text-anchor: middle }
svg .y { text-anchor: end }
svg .name { fill: var(--ink); stroke: #fff; stroke-width: 3px; paint-order: stroke }
.bar { height: 20px }
.bar rect, .other { fill: var(--pale) }
.near .bar rect, .importance rect, circle.near { fill: var(--near) }
.chosen .bar rect { fill: #5c9ce8 }
.bar line { stroke: var(--ink); stroke-width: 1.2 }
.bar .track { stroke: var(--rule) }
.bar .span { stroke: var(--near); stroke-width: 6; stroke-linecap: round }
.below { margin: 10px 0 0 }
.members { max-width: 480px; margin-bottom: 24px }
.curves .legend { margin: 0 0 16px }
.printed { margin-bottom: 12px }
pre { margin: 8px 0; overflow-x: auto; font-size: 13px }
.plot.labels { margin-bottom: 24px }
.labels td { padding: 1px 8px; border: 0 }
.labels .bars { width: 50% }
.plot { break-inside: avoid; margin-bottom: 8px }
.plot p { margin: 0 0 10px; color: var(--soft); font-size: 13px }
.plot svg svg { overflow: hidden }
.plot div > svg { height: 240px; border: solid #aab3c0; border-width: 0 0 1px 1px }
.plot svg + p { margin: 24px 0 0; text-align: center }
.curves .plot div > svg { height: 150px }
.grid { stroke: var(--rule) }
.guide { stroke: var(--warm); stroke-width: 1.5; stroke-dasharray: 5 4 }
.front { stroke: #aab3c0; stroke-width: 1.5 }
.curve { stroke: var(--accent); stroke-width: 2.5; stroke-linecap: round }
.cloud, circle.chosen { fill: var(--accent) }
.tall .plot div > svg { height: 380px }
.series0 { --hue: var(--accent) } .series1 { --hue: var(--warm) } .series2 { --hue: #1d8a5b }
.series3 { --hue: #9350b8 } .series4 { --hue: #a88600 } .series5 { --hue: #0f94a8 }
.series6 { --hue: #c93d78 } .series7 { --hue: var(--soft) }
.cloud[class*=series] { fill: var(--hue) }
.fitted { fill: none; stroke: var(--hue); stroke-width: 1.8; vector-effect: non-scaling-stroke }
.band { fill: var(--hue); opacity: .12 }
.band.inner { opacity: .25 }
.whisker { stroke: var(--hue); opacity: .55 }
.legend span { margin-right: 16px; font-size: 14px; white-space: nowrap }
.legend span::before { content: "● "; color: var(--hue) }
circle.other, circle.near { stroke: var(--soft) }
code, .formula { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: 13px }
.formula { padding: 14px 16px; border-radius: 8px; background: var(--tint); font-size: 15px }
.formulas .text { width: 100%; padding-left: 16px }
.formulas + .hint, .curves + .scroll { margin-top: 24px }
.tree, .tree ul { margin: 0; padding: 0; list-style: none; font-size: 14px }
.tree ul { margin-left: 4px; padding-left: 14px; border-left: 1px solid var(--pale) }
.tree li { padding-top: 3px }
.tree b { color: var(--accent) }
.tree small { color: var(--soft); white-space: nowrap }
summary { cursor: pointer }
footer { margin-top: 36px; padding-top: 12px; border-top: 1px solid var(--rule) }
@media (max-width: 760px) {
  body { padding: 20px 16px }
  h1 { font-size: 24px }
  .cards { grid-template-columns: repeat(2, minmax(0, 1fr)) }
  .cards b { font-size: 20px }
  .pair, .curves { grid-template-columns: minmax(0, 1fr) }
  th, td { padding: 4px 5px }
  .wide, .scale text:nth-child(even) { display: none }
}
@media print { body { padding: 0 } tr, .pair section { break-inside: avoid } }
)css";

}  // namespace ockham::cli

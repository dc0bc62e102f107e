"""Pictures drawn beforehand, one for each value of a setting, and a slider that chooses among them.

The stored output needs neither a kernel nor a network. `Explorable.read` gets everything back from its entries:

| Entry | Holds |
|---|---|
| `text/html` | The slider and all frames. Each frame is one `<img>` with a PNG as its data URI, in the slider's order |
| `SLIDER` | The setting's `label`; its `values` as texts; the index `start`; `width` and `height` in px; `caption` |
| `image/png` | The frame at `start`, for programs that show no HTML |
| `text/plain`, `display.VALUES` | The caption with the data's credit; what all the frames plot, for the checks |

The caption follows as an output of its own, as it does for a figure.

JupyterLab removes scripts and disables inputs in a notebook that is not trusted, and shows no Vega chart there. So the
slider is a box that the reader resizes. It has a row for each frame, which wraps, and so takes its frame out of sight,
while the box is too narrow. The last frame in sight covers the others. Where scripts do run, a range input takes the
knob's place, for keyboards and touch screens. Where styles are dropped, as on GitHub, only the frame at `start` shows.
"""

import html
import re
from dataclasses import dataclass
from typing import Any, Self

SLIDER = "application/vnd.subspace-lab.slider+json"
PICTURE = re.compile(r"data:image/png;base64,([A-Za-z0-9+/=]+)")
TRACK, KNOB, CONTROLS = 560, 16, 48  # px: the track's greatest length, the knob's side, the room above the picture
_SHOW_INPUT = (
    "const all = this.closest('.explorable');"
    "all.querySelector('input').style.display = 'block';"
    "all.querySelectorAll('.by-hand').forEach(part => part.style.visibility = 'hidden')"
)


@dataclass(frozen=True)
class Explorable:
    """`frames` are PNG files in base64, all of one size, and `start` is an index into them and `values`."""

    label: str
    values: list[str]
    start: int
    width: int
    height: int
    caption: str
    frames: list[str]

    @classmethod
    def read(cls, bundle: dict[str, Any]) -> Self:
        """From the entries of a stored output that has a `SLIDER`."""
        return cls(**bundle[SLIDER], frames=PICTURE.findall("".join(bundle["text/html"])))

    def bundle(self) -> dict[str, Any]:
        about = {name: value for name, value in vars(self).items() if name != "frames"}
        return {"text/html": self._page(), SLIDER: about, "image/png": self.frames[self.start]}

    def alt(self, index: int) -> str:
        return f"{self.caption} Shown for {self.label} = {self.values[index]}."

    @property
    def _step(self) -> int:
        return min(80, min(TRACK, self.width) // len(self.frames))

    def _reach(self, index: int) -> int:
        """The box's width with the knob over this value's tick."""
        return index * self._step + (self._step + KNOB) // 2

    def _row(self, index: int) -> str:
        """It wraps unless the knob is within half a step of this frame's tick, or beyond."""
        first = index == self.start
        extra = f'width="{self.width}" onload="{_SHOW_INPUT}"' if first else 'width="0" height="0" hidden'
        return (
            '<div style="display:flex;flex-wrap:wrap;row-gap:9999px;height:0">'
            f'<div style="flex-shrink:0;width:{index * self._step + KNOB // 2}px"></div><div style="width:1px">'
            f'<img src="data:image/png;base64,{self.frames[index]}" alt="{html.escape(self.alt(index))}" {extra} '
            f'style="display:block;visibility:visible;position:absolute;left:0;margin-top:{CONTROLS}px;'
            'width:100%;height:auto"></div></div>'
        )

    def _slider(self) -> str:
        step, last = self._step, len(self.frames) - 1
        along = f"position:absolute;left:{self._reach(0) - KNOB}px;width:{last * step + KNOB}px"
        resize = f"this.previousSibling.style.width = this.value * {step} + {self._reach(0)} + 'px'"
        ticks = "".join(f'<div style="width:{step}px">{html.escape(value)} </div>' for value in self.values)
        return (
            f'<div class="by-hand" style="{along};top:6px;height:4px;z-index:-1;background-color:#bbbbbb"></div>'
            f'<div hidden style="display:flex;position:absolute;top:{KNOB + 2}px;text-align:center;font-size:12px;'
            f'line-height:14px">{ticks}</div>'
            f'<div class="by-hand" style="resize:horizontal;overflow:hidden;height:{KNOB}px;'
            f'width:{self._reach(self.start)}px;min-width:{self._reach(0)}px;max-width:{self._reach(last)}px">'
            f"{''.join(map(self._row, range(last + 1)))}"
            f'<div style="margin-left:auto;width:{KNOB}px;height:{KNOB}px;background-color:#0072b2"></div></div>'
            f'<input type="range" hidden min="0" max="{last}" value="{self.start}" oninput="{resize}" '
            f'aria-label="{html.escape(self.label)}" style="display:none;{along};top:0;height:{KNOB}px;margin:0">'
        )

    def _page(self) -> str:
        return (
            f'<div class="explorable tex2jax_ignore mathjax_ignore" style="width:{self.width}px;max-width:100%">'
            f'<p hidden style="display:block">Drag the slider to change <b>{html.escape(self.label)}</b>.</p>'
            f'<div style="position:relative;z-index:0;overflow:hidden">{self._slider()}'
            f'<div style="margin-top:{CONTROLS - KNOB}px;padding-top:{self.height / self.width:.2%}"></div></div></div>'
        )

"""The browser application. `npm run build` here turns src/ into static/."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"

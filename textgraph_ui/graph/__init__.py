"""The graph component: its scenes, its layout and its browser code."""

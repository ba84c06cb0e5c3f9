"""Each module here fills one tab or window, and acts through the UIContext."""

"""People's edits: a layer over the machine's output, which no new transcript disturbs.

`correcting` and `story_editing` save edits, and `history` lists and undoes them. `corrections` and
`boundaries` replay them over a transcript, in which `anchors` finds the place of each.
"""

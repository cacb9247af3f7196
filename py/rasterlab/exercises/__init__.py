"""Write the rasterizer yourself: `pipeline.reference`, with its functions left out one by one.

    steps       a module for each exercise: its lesson, starter, checks and picture
    workbook    runs a student's texts in order, and judges each
    checking    finds the smallest failing case, and names the mistake
    workfile    all the texts as one .py

Student code runs unrestricted. `running` stops the loops that it can, as a courtesy.
"""

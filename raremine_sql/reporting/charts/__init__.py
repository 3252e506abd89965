"""Plotly figures of results. Each draws a bounded number of rows, selected in SQL."""

"""The yardstick: a radio and three Altair charts, written and served the usual way."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

measure = st.radio("Similarity", ["Pearson", "Cosine"], horizontal=True)
values = np.random.RandomState(len(measure)).rand(36)
frame = pd.DataFrame({"row": np.repeat(list("ABCDEF"), 6), "column": list("ABCDEF") * 6, "value": values})
st.altair_chart(alt.Chart(frame).mark_rect().encode(x="column", y="row", color="value"))
st.altair_chart(alt.Chart(frame[:6]).mark_bar().encode(x="column", y="value"))
st.altair_chart(alt.Chart(frame).mark_circle().encode(x="value", y="row", color="column"))

//! A plain search of whole games with their history, to hold the analyses against.

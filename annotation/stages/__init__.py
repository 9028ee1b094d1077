"""The four stages of Yao et al. (2021), one module each."""

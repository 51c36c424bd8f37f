"""Hugging Face models as reward models. Only `network` and `training` import torch."""

"""Kyoto Protocol: collect fuels, meet the production goals, and dodge the pollution fines."""

"""Zhang's experiments on VE against CTP, and networks to run them on."""

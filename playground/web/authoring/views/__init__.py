"""The list of exercises, and the studio's stages."""

"""What the host program needs: the hook, the installer and the runner of scripts."""

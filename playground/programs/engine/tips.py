"""What the playground says beside podman's and docker's own output."""

from playground.messages import N_

ONE_REGISTRY = N_(
    "The playground has no internet. Tag the image as `registry.playground.test/NAME:TAG`, and push that."
)
LOG_IN = N_(
    "Repositories under `private/` need a login to `registry.playground.test`: user `learner`, password `playground`."
)
RUN_CANNOT = N_(
    "A `RUN` here has the shell and file tools, but no internet, package manager or compiler. `COPY` in what you need."
)
STAND_IN = N_("The playground does not know this image. It has a shell, and a plain server stands in for its program.")
DETACH = N_("This keeps the terminal busy. Press Ctrl-C, and add `-d` to run the container in the background.")

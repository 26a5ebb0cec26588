"""Options that several commands take."""

from typing import Annotated

from typer import Option

from engine.domain.verdicts import ReasonerChoice

Reasoner = Annotated[ReasonerChoice, Option(case_sensitive=False, help="Which reasoner decides.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Speaker = Annotated[str, Option(help="Who made the claim.")]
ClaimDate = Annotated[str, Option(help="When it was made, as YYYY-MM-DD.")]
Replace = Annotated[bool, Option("--replace", help="Delete the data that is there first.")]

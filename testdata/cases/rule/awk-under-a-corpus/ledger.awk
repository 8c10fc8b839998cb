function refuse(why) { print why; failed = 1 } # want:none
{
	if ($2 < 0) refuse("negative") # want:caught
	if ($2 > 99) refuse("too large") # want:survived
	if (seen[$1]++) refuse("duplicate") # want:caught
	if ($1 == "root") refuse("reserved") # want:survived
}
END { exit failed }

	disable	nothing	;! `nothing` is not defined above

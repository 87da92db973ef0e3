<testsuite>
<testcase classname="c" name="a"/>
<testcase name="b"><failure message="clFinish: CL_INVALID_VALUE">E   x</failure></testcase>
</testsuite>

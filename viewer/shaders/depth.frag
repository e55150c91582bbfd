// A depth map takes no colour.
void main()
{
}
